{
	__hookrail_start=${PWD-}
	__hookrail_redact() {
		[[ $1 == 0 || $__hookrail_start == done ]] ||
			@COMMAND@ "$__hookrail_start" "${BASH_EXECUTION_STRING-${ZSH_EXECUTION_STRING-}}" </dev/null >&"$__hookrail_fd" || :
		[[ $1 == 0 ]] || __hookrail_start=done
	}
	if [[ ! -f /dev/fd/1 ]]; then
		:
	elif [[ -n ${ZSH_VERSION-} ]]; then
		exec {__hookrail_fd}>&1
		__hookrail_exit() {
			{ __hookrail_status=$? && set +x; } 2>/dev/null
			__hookrail_redact "$__hookrail_status" 2>/dev/null
		}
		zshexit_functions+=(__hookrail_exit)
	elif command exec 97>&1; then
		__hookrail_fd=97
		__hookrail_enter() {
			__hookrail_status=$?
			[[ -o posix ]] || function exit {
				{ [[ $BASH_SUBSHELL != 0 ]] || __hookrail_redact "${1-$__hookrail_status}"; } 2>/dev/null
				builtin exit "${1-$__hookrail_status}"
			}
			return "$__hookrail_status"
		}
		__hookrail_chain() {
			[[ ${1-} != -- ]] || shift
			[[ $# -gt 0 && $1 != -?* && $BASH_SUBSHELL == 0 ]] || return 0
			local action=- signal
			[[ $# == 1 ]] || { action=$1 && shift; }
			[[ $action != - ]] || action=
			for signal; do
				[[ $signal != 0 && $signal != [Ee][Xx][Ii][Tt] ]] || builtin trap -- "{ __hookrail_enter && :; } 2>/dev/null
$action
{ __hookrail_redact \$__hookrail_status; } 2>/dev/null" EXIT
			done
		}
		if builtin trap -p EXIT >&-; then
			__hookrail_chain EXIT
		else
			__hookrail_earlier=$(builtin trap -p EXIT)
			builtin eval "__hookrail_chain ${__hookrail_earlier#trap}"
		fi
		case ${BASH_EXECUTION_STRING-} in
		*\ [R]ETURN* | *\ [D]EBUG[!=_]* | *\ [E]RR[!A-Z=_]*) ;;
		*'# end of secret-'scan*trap*)
			[[ -o posix ]] || function trap { builtin trap "$@" && { __hookrail_chain "$@"; } 2>/dev/null; }
			;;
		esac
	fi
	:
} 2>/dev/null
