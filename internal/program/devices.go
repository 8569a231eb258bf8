package program

import (
	"slices"

	"github.com/hookrail/hookrail/internal/lang/word"
)

const adbShellOptions = "-e= -n -T -t -x"

// deviceTools manage phones, emulators and simulators, or run on one.
var deviceTools = []Spec{
	{Names: "adb", Options: "-s= -t= -H= -P= -L= -a -d -e --one-device=", Style: OwnOptions, Subs: []Spec{
		{Names: "shell exec-out", Options: adbShellOptions, Operands: commandAsOneText, Style: Remote, Effect: Outside, Refine: refineDeviceShell},
		{Names: "wait-for-device wait-for-usb-device wait-for-local-device", Style: OptionsFirst, Effect: Outside, Refine: runsAfterWaiting},
		{Names: "uninstall", Options: "-k --user=", Effect: Irreversible},
		{Names: "install push pull devices logcat reboot", Effect: Outside},
	}},
	{Names: "pm", Options: "--user= -k --cache-only --versionCode="},
	{Names: "run-as", Options: "--user=", Operands: operandThenArgv, Prints: Nothing},
	{Names: "content", Options: "--uri= --user= --where= --bind= --projection= --sort="},
	{Names: "emulator", Options: "-avd= -wipe-data", Style: SingleDash},
	{Names: "fastboot", Options: "-s= -w --slot="},
	{Names: "simctl", Options: "--set="},
	{Names: "devicectl", Options: "-d|--device= -j|--json-output=write"},
	{Names: "avdmanager", Options: "-n|--name= -k|--package= -f|--force -s|--silent -v|--verbose"},
}

// runsAfterWaiting follows the command of adb that comes after wait-for-device.
func runsAfterWaiting(e *Effects) {
	if len(e.Operands) > 0 {
		e.RunArgv(slices.Concat(e.Args[:1], e.Operands))
	}
}

// refineDeviceShell also follows Android's su, which takes all that follows -c or the user as its command.
func refineDeviceShell(e *Effects) {
	runsShellIfIdle(e)
	if e.Operand(0).Text == "su" && len(e.Operands) > 2 {
		e.RunCode(word.Join(e.Operands[2:], " "))
	}
}
