package program

// adminTools manage disks, processes, services and accounts.
var adminTools = []Spec{
	{Names: "kill", Options: "-s|--signal= -n= -l|--list -L|--table -q= -NUM", Style: SingleDash},
	{
		Names: "pkill killall killall5", Style: SingleDash,
		Options: "-s|--signal= -u|--euid|--user= -U|--uid= -g= -G= -P|--parent= -t= -F= -f|--full -x|--exact -r|--regexp -l -NUM",
	},
	{Names: "crontab", Options: "-r -l -e -i -u=", Operands: []Role{Load}, Prints: ItsInput},
	{Names: "shutdown reboot halt poweroff", Options: "-c -k --show -w|--wtmp-only", DryRun: "-c -k --show -w", Effect: Outside},
	{Names: "init|telinit", Effect: Outside},
	{Names: "systemctl", Options: "--user --system --no-pager -H|--host= -M|--machine= -t|--type= --state= -p|--property= " +
		"-n|--lines= -o|--output= -s|--signal= --dry-run --now", DryRun: "--dry-run", Subs: []Spec{
		{Names: "status show cat list-sockets list-dependencies"},
		{
			Names: "list-units list-unit-files list-timers is-active is-enabled is-failed", Effect: ReadOnly, Proof: Proof{Check: ownOptionsOnly},
			Options: "--user --no-pager --no-legend -a|--all -q|--quiet -t|--type= --state= --failed",
		},
		{Names: "poweroff reboot halt kexec soft-reboot suspend hibernate rescue emergency isolate", Effect: Outside},
		{Names: "stop disable mask kill start restart reload enable", Operands: []Role{Text}},
	}},
	{
		Names: "mkfs mke2fs mkswap mkdosfs mkntfs newfs newfs_apfs newfs_hfs newfs_msdos blkdiscard", Effect: Irreversible,
		Options: "-t|--type= -L|--label= -b= -m= -O= -E= -T= -U= -i= -I= -N= -d= -V|--version",
	},
	{Names: "wipefs", Options: "-a|--all -o|--offset= -n|--no-act -t|--types= -f|--force", DryRun: "-n"},
	{
		Names:   "fdisk sfdisk cfdisk gdisk sgdisk parted",
		Options: "-l|--list -p|--print -d|--dump -J|--json -s|--script -a|--align= -P|--pretend -v|--verify -i|--info=",
	},
	{Names: "lvremove vgremove pvremove lvreduce", Options: "-t|--test -f|--force -y|--yes -L|--size=", DryRun: "-t", Effect: Irreversible},
	{Names: "zfs zpool", Options: "-n -r -R -f -v -o=", DryRun: "-n"},
	{Names: "iptables|ip6tables|iptables-nft|iptables-legacy", Options: "-F|--flush -P|--policy= -t|--table= -L|--list -S|--list-rules"},
	{Names: "userdel deluser groupdel delgroup", Options: "-r|--remove -f|--force", Effect: Irreversible},
	{Names: "passwd", Options: "-d|--delete -l|--lock -e|--expire -S|--status"},
}
