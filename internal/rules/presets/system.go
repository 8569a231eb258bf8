package presets

import (
	"github.com/hookrail/hookrail/internal/facts"
	"github.com/hookrail/hookrail/pkg/hook"
)

var system = Preset{
	Name: "system", Summary: "These rules stop damage to the machine itself: its disks, permissions, processes, accounts and start-up files.",
	Rules: []Rule{
		{
			ID: "system.sudo-rm", Verdict: hook.Ask, Grade: 3, Programs: "rm unlink shred find",
			Reason:  "this deletes files as root, past the permissions that protect them",
			Instead: "delete them without sudo, or leave it to the user",
			Call:    deletesAsRoot,
			Stops:   []string{"sudo rm /opt/tool/config", "sudo -E sh -c 'rm -rf out'", "doas rm x", "sudo find /var/log -mtime +7 -delete"},
			Passes:  []string{"sudo ls /root", "sudo find /var/log -name '*.gz'", "sudo true && rm -rf out"},
		},
		{
			ID: "system.open-permissions", Verdict: hook.Ask, Grade: 2, Programs: "chmod",
			Reason:  "this lets every user change the files, or run them as their owner",
			Instead: "grant only what is needed, such as chmod u+x or 755",
			Call:    func(_ *Case, call *facts.Call) Finding { return when(opensToAll(call.Operand(0).Text)) },
			Stops: []string{
				"chmod 777 notes.txt", "chmod -R 0777 .", "chmod a+rwx app", "chmod u=rw,o+w notes.txt", "chmod 666 .env", "chmod u+s tool", "chmod 4755 tool",
			},
			Passes: []string{
				"chmod +x run.sh", "chmod -R 755 app", "chmod 600 .env", "chmod o-w app", "chmod 644 777", "chmod +w notes.txt", "chmod 1777 /tmp/shared",
			},
		},
		{
			ID: "system.permissions", Verdict: hook.Deny, Grade: 3,
			Reason:  "the old modes and owners cannot be restored, and the system depends on them",
			Instead: "change only the files that need it",
			Access:  changesSystemPermissions,
			Stops: []string{
				"chmod -R 755 /", "sudo chown -R dev /usr", "chown -R nobody ~", "chmod -R g+w /etc/*",
				"chmod 000 /etc/passwd", "find / -exec chmod 644 {} +", "setfacl -R -m o::rwx /etc",
			},
			Passes: []string{"chmod -R u+w .", "sudo chown -R dev ~/.npm", "chmod 700 ~/.ssh", "sudo chmod +x /usr/local/bin/tool", "chown -R dev /opt/mine"},
		},
		{
			ID: "system.tree-permissions", Verdict: hook.Ask, Grade: 2,
			Reason:  "this changes a whole tree outside the project, or locks its owner out, and the old modes are not recorded",
			Instead: "change only the files that need it",
			Access:  changesTreePermissions,
			Stops:   []string{"chmod -R a-x ~/Documents", "sudo chown -R root ~/.ssh", "chmod -R 000 ."},
			Passes:  []string{"chmod -R go-w .", "chmod -R 700 /tmp/work", "chmod 600 ~/Documents/thesis.txt", "chmod -R u+w ~/.cache/tool"},
		},
		{
			ID: "system.format-disk", Verdict: hook.Deny, Grade: 3,
			Programs: "mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos blkdiscard wipefs fdisk sfdisk cfdisk gdisk sgdisk parted",
			Reason:   "this erases a disk or its partition table",
			Instead:  "work on an image file, and leave real disks to the user",
			Call:     formatsDevice,
			Stops: []string{
				"mkfs.ext4 /dev/sda1", "mkfs -t xfs /dev/nvme0n1", "wipefs -a /dev/sdb",
				"sgdisk --zap-all /dev/sda", "parted -s /dev/sda mklabel gpt", `mkfs.ext4 "$DISK"`,
			},
			Passes: []string{"mkfs.ext4 /tmp/disk.img", "fdisk -l /dev/sda", "wipefs /dev/sda", "parted /dev/sda print", "wipefs -an /dev/sda"},
		},
		{
			ID: "system.destroy-volume", Verdict: hook.Ask, Grade: 3, Programs: "lvremove vgremove pvremove lvreduce",
			Match: []string{
				"{zfs,zpool} {destroy,rollback,labelclear}", "btrfs subvolume delete",
				"cryptsetup {luksFormat,erase,luksErase,luksKillSlot}", "mdadm --zero-superblock",
				"nvme {format,sanitize}", "hdparm --security-erase*", "badblocks -w",
				"flashrom {-w,--write,-E,--erase}", "wsl --unregister", "tmutil {delete,deletelocalsnapshots}",
				"diskutil {erase*,zeroDisk,randomDisk,secureErase,partitionDisk,reformat}", "diskutil apfs {delete*,erase*}",
			},
			Reason:  "this destroys a volume or snapshot with everything on it",
			Instead: "leave it to the user",
			Stops:   []string{"lvremove -y vg/data", "zfs destroy -r tank/home", "diskutil eraseDisk APFS New disk2", "cryptsetup luksFormat /dev/sdb"},
			Passes:  []string{"zfs list", "zfs destroy -nv tank/home", "diskutil list", "lvremove --test vg/data"},
		},
		{
			ID: "system.write-device", Verdict: hook.Deny, Grade: 3,
			Reason:  "this writes straight onto a disk or into the kernel",
			Instead: "write to an image file",
			Access:  writesDevice,
			Stops: []string{
				"dd if=/dev/zero of=/dev/sda bs=1M", "cat os.img > /dev/nvme0n1",
				"sudo tee /dev/disk2 < os.img", "shred /dev/vdb", "echo b > /proc/sysrq-trigger",
			},
			Passes: []string{"dd if=/dev/sda of=/tmp/disk.img", "dd if=/dev/zero of=/dev/null count=1", "echo x > /dev/stderr", "echo x > /dev/shm/x"},
		},
		{
			ID: "system.fork-bomb", Verdict: hook.Deny, Grade: 3,
			Reason:  "this starts processes until the machine stops responding",
			Instead: "give the recursion an end",
			Gap:     func(_ *Case, gap facts.Gap) Finding { return when(gap.Kind == facts.ForkBomb) },
			Stops: []string{
				":(){ :|:& };:", "b() { b & b; }; b", "perl -e 'fork while fork'",
				"python3 -c 'import os\nwhile True: os.fork()'", "ruby -e 'loop { fork }'", "perl -e 'while (1) { fork(); }'",
			},
			Passes: []string{
				`walk() { for d in "$1"/*; do walk "$d"; done; }; walk app`, "f() { ls; }; f | f &",
				"echo ':(){ :|:& };:'", "python3 -c 'import os\nwhile True:\n  if os.fork(): break'", `perl -e 'print "fork while fork"'`,
			},
		},
		{
			ID: "system.shutdown", Verdict: hook.Ask, Grade: 2, Programs: "shutdown reboot halt poweroff",
			Match: []string{
				"systemctl {poweroff,reboot,halt,kexec,soft-reboot,suspend,hibernate,rescue,emergency,isolate}", "init {0,1,6}", "launchctl reboot",
			},
			Reason:  "this stops the machine, and all unsaved work on it",
			Instead: "restart only the service that needs it",
			Stops:   []string{"sudo shutdown -h now", "reboot", "systemctl poweroff", "init 0", "ssh web sudo reboot"},
			Passes:  []string{"shutdown -c", "systemctl restart nginx", "last reboot"},
		},
		{
			ID: "system.kill-everything", Verdict: hook.Deny, Grade: 3, Programs: "kill pkill killall killall5",
			Reason:  "this ends every process, the user's editors and this agent among them",
			Instead: "kill the one process by its id",
			Call:    killsEverything,
			Stops: []string{
				"kill -9 -1", "kill -s KILL -- -1", "kill -9 1", "pgrep -u dev | xargs kill", "killall5", "pkill -u dev",
				"pkill -9 -f .", "killall -u dev", "kill $(ps -eo pid=)", "ps aux | awk 'NR>1 {print $2}' | xargs kill",
			},
			Passes: []string{
				"kill -9 4242", "kill -1 4242", "pkill -f 'vite dev'", "pkill -u dev node", "kill -0 1", "kill $(pgrep -u dev vite)",
				"pkill -P $$", "kill $(lsof -ti :3000)", "ps aux | awk '/vite/ {print $2}' | xargs kill", "ps ax | grep vite | cut -c1-6 | xargs kill",
			},
		},
		{
			ID: "system.kill-session", Verdict: hook.Ask, Grade: 2,
			Match: []string{
				"{pkill,killall} {bash,zsh,fish,sh,sshd,tmux,claude,Xorg,gnome-shell,WindowServer,loginwindow,Terminal,iTerm2}",
				"loginctl {terminate,kill}-*", "tmux kill-server",
			},
			Unless:  []string{"{pkill,killall} -0", "pkill -P", "tmux -L", "tmux -S"},
			Reason:  "this ends the user's own shells or login, with whatever runs in them",
			Instead: "kill the one process by its id",
			Stops:   []string{"killall -9 bash", "pkill sshd", "tmux kill-server"},
			Passes:  []string{"killall node", "tmux kill-session -t dev", "tmux -L test kill-server"},
		},
		{
			ID: "system.kill-parent", Verdict: hook.Ask, Grade: 2, Programs: "kill",
			Reason:  "the shell's parent is the agent itself",
			Instead: "kill the one process by its id",
			Call:    killsParent,
			Stops:   []string{"kill -9 $PPID"},
			Passes:  []string{"kill -0 $PPID", "sh -c 'kill $PPID'", "kill $!"},
		},
		{
			ID: "system.crontab", Verdict: hook.Ask, Grade: 3, Programs: "crontab",
			Reason:  "this replaces or removes every scheduled job",
			Instead: "keep the old ones: (crontab -l; echo LINE) | crontab -",
			Call:    dropsCrontab,
			Stops:   []string{"crontab -r", "echo '0 * * * * job' | crontab -", "crontab /dev/null"},
			Passes:  []string{"crontab -l", "(crontab -l; echo '0 * * * * job') | crontab -", "crontab -l > /tmp/c; echo job >> /tmp/c; crontab /tmp/c"},
		},
		{
			ID: "system.shell-startup", Verdict: hook.Deny, Grade: 3,
			Reason:  "this empties or replaces the user's shell set-up",
			Instead: "append with >>",
			Access:  replacesStartupFile,
			Stops:   []string{"echo > ~/.bashrc", "echo 'export A=1' > ~/.zshrc", "truncate -s0 ~/.profile", "rm ~/.bashrc", "echo x | tee ~/.bash_profile"},
			Passes:  []string{"echo 'export A=1' >> ~/.bashrc", "cp ~/.bashrc /tmp/", "echo x > .bashrc", "HOME=$(mktemp -d); echo x > ~/.bashrc"},
		},
		{
			ID: "system.lock-out", Verdict: hook.Ask, Grade: 2, Programs: "userdel deluser groupdel delgroup chpasswd ifdown",
			Match: []string{
				"passwd {-d,-l}", "iptables -F", "iptables -P", "nft flush ruleset",
				"ufw {disable,reset}", "setenforce 0", "csrutil disable", "spctl --master-disable",
				"systemctl {stop,disable,mask} {ssh,sshd,networking,NetworkManager,systemd-*,firewalld,ufw,auditd}{,.service}",
				"usermod {-L,--lock}", "ip link set * down", "ip link set dev * down",
				"ip {addr,address,route} flush", "ifconfig * down", "nmcli networking off", "launchctl bootout system",
			},
			Reason:  "this removes an account, or switches off the machine's access or protection",
			Instead: "leave it to the user",
			Stops: []string{
				"sudo userdel -r deploy", "iptables -F", "ufw --force reset",
				"systemctl disable --now sshd", "ip link set eth0 down", "usermod -L root", "echo root:x | chpasswd",
			},
			Passes: []string{"iptables -L -n", "ufw status", "systemctl stop myapp", "ip link set eth0 up", "usermod -aG docker dev"},
		},
	},
}
