#!/bin/sh
# Runs the executable with this file's name using the bundled loader and libraries. The loader is in
# this directory so that qt.conf and the other launchers are in the application directory.
self=$(readlink -f "$0")
root=${self%/bin/*}

exec 9<"$root/etc/alsa.conf" # ALSA would split the file's path at a space
export ALSA_CONFIG_PATH=/proc/self/fd/9 ALSA_PLUGIN_DIR="$root/lib/alsa-lib"
export FONTCONFIG_FILE="$root/etc/fonts.conf" GCONV_PATH="$root/lib/gconv"
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH QT_QPA_PLATFORMTHEME QT_STYLE_OVERRIDE
case ${QT_QPA_PLATFORM:-} in wayland*) unset QT_QPA_PLATFORM ;; esac

exec "$root/bin/ld.so" --library-path "$root/lib" --argv0 "$self" "$root/libexec/${self##*/}" "$@"
