#!/bin/sh
# `load` applies the overlay, which also loads the FPGA; `unload` removes it. For dtbocfg.
set -eu
overlay=/sys/kernel/config/device-tree/overlays/oscilab

if [ -d "$overlay" ]; then
    rmdir "$overlay"
fi
[ "$1" = load ] || exit 0

modprobe --all dtbocfg uio_pdrv_genirq
mkdir "$overlay"
cat /lib/firmware/oscilab.dtbo >"$overlay/dtbo"
echo 1 >"$overlay/status"
if [ "$(cat "$overlay/status")" != 1 ]; then # the write succeeds even if the overlay fails
    echo "The kernel rejected oscilab.dtbo or oscilab.bit.bin; see dmesg for the cause." >&2
    exit 1
fi
udevadm settle
