#!/bin/sh
# Installs hookrail from a release: downloads the archive for this system, checks it, and runs `hookctl install`.
#
#   sh install.sh [URL] [OPTIONS OF hookctl install]
#
# URL is the folder that holds the release's archives and checksums.txt. Without it the script takes
# $HOOKRAIL_RELEASE_URL, or else the latest release.
set -eu

fail() {
	printf 'install.sh: %s\n' "$1" >&2
	exit 1
}

download() {
	if command -v curl >/dev/null; then
		curl --fail --silent --show-error --location --proto-redir =https --output "$2" "$1"
	elif command -v wget >/dev/null; then
		wget --quiet --output-document "$2" "$1"
	else
		fail "it needs curl or wget"
	fi || fail "cannot download $1"
}

sha256() {
	if command -v sha256sum >/dev/null; then
		sha256sum <"$1"
	else
		shasum -a 256 <"$1"
	fi | cut -d ' ' -f 1
}

platform() {
	case $(uname -s) in
	Linux) system=linux ;;
	Darwin) system=darwin ;;
	*) fail "hookrail runs on Linux and macOS, and this is $(uname -s)" ;;
	esac
	case $(uname -m) in
	x86_64 | amd64) echo "${system}_amd64" ;;
	aarch64 | arm64) echo "${system}_arm64" ;;
	*) fail "there is no release for $(uname -m); build one with make install-user" ;;
	esac
}

# Nothing runs before the last line, so a download of this script that is cut short does nothing.
main() {
	url=${HOOKRAIL_RELEASE_URL:-https://github.com/hookrail/hookrail/releases/latest/download}
	case ${1:-} in
	http://* | https://*) url=$1 && shift ;;
	esac
	url=${url%/}
	platform=$(platform)
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT TERM

	download "$url/checksums.txt" "$work/checksums.txt"
	line=$(tr -d '\r' <"$work/checksums.txt" | grep -E "^[0-9a-f]{64} [ *]hookrail_[A-Za-z0-9.+_-]+_${platform}\.tar\.gz\$" | head -n 1)
	[ -n "$line" ] || fail "$url has no archive for $platform"
	archive=hookrail_${line#*hookrail_}
	download "$url/$archive" "$work/$archive"
	[ "$(sha256 "$work/$archive")" = "${line%% *}" ] || fail "the checksum of $archive is wrong, so nothing was installed"

	tar -xzf "$work/$archive" -C "$work"
	"$work/${archive%.tar.gz}/hookctl" install "$@" </dev/null
}

main "$@"
