package worksave

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/hookrail/hookrail/internal/saved"
	"github.com/hookrail/hookrail/pkg/utils"
)

// size is a flag for a number of bytes.
type size int64

func (s *size) String() string { return utils.Bytes(int64(*s)) }

// Set takes 2GB, 1.5G, 500 MiB and the like. All units are powers of 1024.
func (s *size) Set(text string) error {
	number := strings.TrimSuffix(strings.TrimSuffix(strings.ToUpper(text), "B"), "I")
	unit := 1.0
	if at := strings.IndexAny(number, "KMGT"); at >= 0 && at == len(number)-1 {
		unit, number = math.Pow(1024, float64(1+strings.IndexByte("KMGT", number[at]))), number[:at]
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if isSane := value >= 0 && value*unit < 1<<60; err != nil || !isSane {
		return errors.New("use a size such as 500MB or 2GB")
	}
	*s = size(value * unit)
	return nil
}

// age is a flag for a duration that may count in days.
type age time.Duration

func (a *age) String() string {
	if duration := time.Duration(*a); duration%utils.Day != 0 {
		return duration.String()
	}
	return strconv.Itoa(int(time.Duration(*a)/utils.Day)) + "d"
}

func (a *age) Set(text string) error {
	duration, err := utils.ParseAge(text)
	*a = age(duration)
	return err
}

func checkLimits(limits saved.Limits) error {
	if limits.MaxSize == 0 || limits.MaxAge == 0 || limits.MaxFiles <= 0 {
		return errors.New("-max-size, -max-age and -max-files must be above 0; to save nothing, run `hookctl remove work-save`")
	}
	return nil
}
