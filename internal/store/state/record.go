package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/hookrail/hookrail/pkg/utils"
)

const (
	version       = 1
	maxRecordSize = 1 << 20
)

// Write replaces a record. T is a struct with JSON tags, and the key "v" is added for the format's version.
func Write[T any](folder Folder, name string, record T) error {
	data, err := encode(record)
	if err != nil {
		return err
	}
	return folder.WriteFile(name, data)
}

// Create is [Write] for a record that must not exist yet. Until it returns, [Read] may not find the record.
func Create[T any](folder Folder, name string, record T) error {
	data, err := encode(record)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(folder.Path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

func encode(record any) ([]byte, error) {
	object, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	if string(object) == "{}" {
		return fmt.Appendf(nil, "{\"v\":%d}\n", version), nil
	}
	return fmt.Appendf(nil, "{\"v\":%d,%s\n", version, object[len("{"):]), nil
}

// Read returns a record. One that is missing, damaged or of another version is the zero value, and not found.
func Read[T any](folder Folder, name string) (record T, found bool) {
	data, err := utils.ReadFile(folder.Path(name), maxRecordSize)
	if err != nil {
		return record, false
	}
	var header struct {
		Version int `json:"v"`
	}
	if json.Unmarshal(data, &header) != nil || header.Version != version {
		return record, false
	}
	if json.Unmarshal(data, &record) != nil {
		return *new(T), false
	}
	return record, true
}
