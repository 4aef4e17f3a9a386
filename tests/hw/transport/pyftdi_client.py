"""Reads IDENTITY through pyftdi, using only docs/protocol.md, then overflows the bridge's FIFOs."""

import struct

from pyftdi.ftdi import FtdiError
from pyftdi.spi import SpiController


def compute_crc32_mpeg2(data: bytes) -> int:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte << 24
        for _ in range(8):
            crc = (crc << 1 ^ (0x04C11DB7 if crc >> 31 else 0)) & 0xFFFFFFFF
    return crc


def main() -> None:
    controller = SpiController()
    controller.configure("ftdi://ftdi:232h:FT1/1")
    port = controller.get_port(cs=0, freq=10e6, mode=0)

    def send_request(
        frame_type: bytes, sequence_number: int, payload: bytes, reply_size: int
    ) -> bytes:
        select = bytes([0xA0 | sequence_number % 4])
        sequence_bytes = struct.pack(">I", sequence_number)
        frame = frame_type + sequence_bytes + len(payload).to_bytes(3, "big") + payload
        port.exchange(select + frame + struct.pack(">I", compute_crc32_mpeg2(frame)), duplex=True)
        for _ in range(10):
            reply = bytes(port.exchange(select + bytes(14 + reply_size), duplex=True))[3:]
            if compute_crc32_mpeg2(reply) == 0 and reply[:5] == b"D" + sequence_bytes:
                return reply[8:-4]
        raise TimeoutError(f"no valid reply to frame {sequence_number} after 10 polls")

    send_request(b"O", 40, b"", 0)
    print(send_request(b"Q", 41, bytes([2, 0, 0, 1]), 4).decode())

    controller.ftdi.timeouts = (200, 200)
    try:
        controller.ftdi.write_data(bytes([0x31, 0xFF, 0x1F]) + bytes(0x2000))
    except FtdiError:
        print("deadlock")


main()
