package program

const adbShellOptions = "-e= -n -T -t -x"

// deviceTools manage phones, emulators and simulators, or run on one.
var deviceTools = []Spec{
	{Names: "adb", Options: "-s= -t= -H= -P= -L= -a -d -e --one-device=", Style: OwnOptions, Subs: []Spec{
		{Names: "shell exec-out", Options: adbShellOptions, Operands: commandAsOneText, Style: Remote, Effect: Outside},
		{Names: "wait-for-device", Effect: Outside, Subs: []Spec{
			{Names: "shell exec-out", Options: adbShellOptions, Operands: commandAsOneText, Style: Remote, Effect: Outside},
		}},
		{Names: "uninstall", Options: "-k --user=", Effect: Irreversible},
		{Names: "install push pull devices logcat reboot", Effect: Outside},
	}},
	{Names: "pm", Options: "--user= -k --cache-only --versionCode="},
	{Names: "run-as", Options: "--user=", Operands: operandThenArgv, Prints: Nothing},
	{Names: "emulator", Options: "-avd= -wipe-data", Style: SingleDash},
	{Names: "fastboot", Options: "-s= -w --slot="},
	{Names: "simctl", Options: "--set="},
	{Names: "devicectl", Options: "-d|--device= -j|--json-output=write"},
	{Names: "avdmanager", Options: "-n|--name= -k|--package= -f|--force -s|--silent -v|--verbose"},
}
