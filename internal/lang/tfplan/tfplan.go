// Package tfplan reads what a saved plan of Terraform or OpenTofu would destroy.
//
// A plan is a zip archive whose member "tfplan" is a protocol buffer. Only three of its fields are
// needed, and the protobuf library hashes the whole executable at start-up, so they are read here.
package tfplan

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// MaxSize bounds a plan, both as a file and unpacked.
const MaxSize = 64 << 20

// ErrNotAPlan is the error for a file that Terraform would refuse to apply.
var ErrNotAPlan = errors.New("not a saved plan")

var errMalformed = errors.New("the plan is damaged")

// The numbers of fields and actions, from Terraform's planfile.proto.
const (
	planChanges     = 3
	resourceChange  = 9
	resourceAddress = 13
	changeAction    = 1

	actionDelete           = 5
	actionCreateThenDelete = 7 // deleting and then creating lies between the two
)

// Destroyed returns the addresses of the resources that a plan deletes or replaces.
func Destroyed(file []byte) (addresses []string, err error) {
	plan, err := unpack(file)
	if err != nil {
		return nil, err
	}
	changes, err := fieldsOf(plan, planChanges)
	for _, resource := range changes {
		change, changeErr := lastField(resource.bytes, resourceChange)
		action, actionErr := lastField(change.bytes, changeAction)
		address, addressErr := lastField(resource.bytes, resourceAddress)
		if err := errors.Join(changeErr, actionErr, addressErr); err != nil {
			return nil, errMalformed
		}
		if actionDelete <= action.number && action.number <= actionCreateThenDelete {
			addresses = append(addresses, string(address.bytes))
		}
	}
	return addresses, err
}

func unpack(file []byte) ([]byte, error) {
	if bytes.Contains(file, []byte(`"encrypted_data"`)) && !bytes.HasPrefix(file, []byte("PK")) {
		return nil, errors.New("the plan is encrypted")
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil {
		return nil, ErrNotAPlan
	}
	member, err := archive.Open("tfplan")
	if err != nil {
		return nil, ErrNotAPlan
	}
	defer member.Close()
	plan, err := io.ReadAll(io.LimitReader(member, MaxSize+1))
	if len(plan) > MaxSize {
		return nil, fmt.Errorf("the plan is larger than the limit of %d MB", MaxSize>>20)
	}
	return plan, err
}

// field is the value of a field: a number, or else a string or a message.
type field struct {
	number uint64
	bytes  []byte
}

func lastField(message []byte, id uint64) (field, error) {
	fields, err := fieldsOf(message, id)
	if len(fields) == 0 {
		return field{}, err
	}
	return fields[len(fields)-1], err
}

func fieldsOf(message []byte, id uint64) (fields []field, err error) {
	const varint, delimited = 0, 2 // the only wire types in a plan
	for len(message) > 0 {
		tag, tagSize := binary.Uvarint(message)
		number, numberSize := binary.Uvarint(message[max(tagSize, 0):])
		if tagSize <= 0 || numberSize <= 0 {
			return nil, errMalformed
		}
		value, wireType := field{number: number}, tag&7
		switch message = message[tagSize+numberSize:]; {
		case wireType == delimited && number <= uint64(len(message)):
			value.bytes, message = message[:number], message[number:]
		case wireType != varint:
			return nil, errMalformed
		}
		if tag>>3 == id {
			fields = append(fields, value)
		}
	}
	return fields, nil
}
