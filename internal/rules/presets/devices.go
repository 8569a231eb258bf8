package presets

import (
	"slices"
	"strings"

	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/internal/lang/word"
	"github.com/hookrail/hookrail/pkg/hook"
)

var devices = Preset{
	Name: "devices", Summary: "These rules stop deleting what the apps on a phone, an emulator or a simulator have stored.",
	Rules: []Rule{{
		ID: "devices.app-data", Verdict: hook.Ask, Grade: 3, Call: losesAppData,
		Match: []string{
			"adb uninstall", "pm {clear,uninstall,remove-user}", "cmd package {clear,uninstall}", "simctl uninstall", "devicectl device uninstall",
			"{ideviceinstaller,idb} uninstall", "ideviceinstaller {-U,--uninstall}", "flutter install --uninstall-only", "gradle {uninstall*,*:uninstall*}",
			"ios-deploy {--uninstall,--uninstall_only,-r,-9}", "content delete", "defaults delete", "bmgr wipe",
		},
		Reason:  "this deletes an app's databases, files and logins, of which the project has no copy",
		Instead: "install the new build over the old one, which keeps its data, or let the user confirm",
		Stops: []string{
			"adb shell pm clear com.example.notes", "adb -s R58M uninstall com.example.notes", "xcrun simctl uninstall booted com.example.notes",
		},
		Passes: []string{
			"adb install -r app.apk", "adb shell pm uninstall -k com.example.notes", "adb uninstall com.example.notes.test",
			"adb shell pm clear --cache-only com.example.notes", "adb logcat -c",
		},
	}, {
		ID: "devices.erase", Verdict: hook.Ask, Grade: 3, Unless: []string{"simctl delete unavailable", "fastboot {erase,format} cache"},
		Match: []string{
			"simctl {erase,delete}", "simctl keychain * reset", "emulator -wipe-data", "avdmanager delete", "fastboot -w", "fastboot {erase,format}",
			"fastboot {flashing,oem} {unlock,lock}", "idb {erase,delete,delete-all}", "recovery --wipe_data", "cfgutil erase", "idevicerestore {-e,--erase}",
			"am broadcast *.{MASTER_CLEAR,FACTORY_RESET}", "cmd testharness enable",
		},
		Reason:  "this erases a whole device, with the data of every app",
		Instead: "create a new simulator or virtual device for the test, or let the user confirm",
		Stops:   []string{"xcrun simctl erase all", "emulator -avd Pixel -wipe-data", "fastboot -w"},
		Passes:  []string{"xcrun simctl delete unavailable", "xcrun simctl shutdown all", "emulator -avd Pixel", "fastboot devices"},
	}},
}

func losesAppData(_ *Case, call *facts.Call) Finding {
	isTestPackage := func(w word.Word) bool {
		return strings.HasSuffix(w.Text, ".test") || strings.HasSuffix(w.Text, "AndroidTest") || strings.HasSuffix(w.Text, ".xctrunner")
	}
	picksPart := call.Has("--where") || call.Name == "defaults" && len(call.Operands) > 2 // a key after the app's name
	return when(!picksPart && !call.IsOn("-k --cache-only") && !slices.ContainsFunc(call.Operands, isTestPackage))
}
