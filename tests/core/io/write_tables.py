"""Writes one table in each binary format into the given directory, with independent libraries."""

import datetime
import os
import struct
import sys
import zipfile

import h5py
import numpy as np
import openpyxl
import scipy.io

TIME = np.array([1700000000.125, 1700000000.25, 1700000000.5])
VOLTS = np.array([-1.5, 0.25, 3.0])
MATRIX = np.column_stack([TIME, VOLTS])


def write_arrays() -> None:
    np.save("fortran.npy", np.asfortranarray(MATRIX.astype(">f8")))
    np.save("half.npy", VOLTS.astype(np.float16))
    np.savez_compressed("vectors.npz", t=TIME, u=VOLTS, dt=0.125)
    np.savez("two.npz", first=MATRIX + 1, second=MATRIX)
    scipy.io.savemat("matrix.mat", {"data": MATRIX, "note": "text"}, do_compression=True)
    scipy.io.savemat("struct.mat", {"scope": {"t": TIME, "u": VOLTS.astype(np.float32)}}, do_compression=True)
    scipy.io.savemat("version4.mat", {"data": MATRIX}, format="4")
    with h5py.File("vectors.h5", "w") as file:
        file.create_dataset("run/t", data=TIME, compression="gzip").attrs["units"] = "s"
        file["run/u"] = VOLTS.astype(np.float16)
    with h5py.File("compound.h5", "w") as file:
        file["rows"] = np.rec.fromarrays([TIME, VOLTS], names="t,u")
    with h5py.File("external.h5", "w") as file:
        file["link"] = h5py.ExternalLink("vectors.h5", "run/t")
        file.create_dataset("raw", (3,), "f8", external=[("half.npy", 0, 24)])


def write_workbooks() -> None:
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on the run"])
    sheet = workbook.create_sheet("Data")
    sheet["A1"] = "Title"
    sheet["A2"] = None
    sheet.append([None, "t (s)", "day", "u"])
    for time, volts in MATRIX:
        sheet.append([None, time, datetime.date(2024, 2, 29), volts])
    workbook.save("table.xlsx")
    workbook.copy_worksheet(sheet)
    workbook.save("two.xlsx")


def write_oversized_files() -> None:
    """Each is small, and declares gigabytes."""
    with zipfile.ZipFile("huge.npz", "w") as archive, archive.open("a.npy", "w") as entry:
        header = {"descr": "|u1", "fortran_order": False, "shape": (1 << 28,)}
        np.lib.format.write_array_header_1_0(entry, header)
    with h5py.File("huge.h5", "w") as file:
        file.create_dataset("a", (1 << 28,), "f8", compression="gzip")
    scipy.io.savemat("huge.mat", {"a": MATRIX})
    with open("huge.mat", "r+b") as stream:
        stream.seek(160)  # the row count of the first variable
        stream.write(struct.pack("<i", 1 << 28))
    with zipfile.ZipFile("table.xlsx") as source, zipfile.ZipFile("huge.xlsx", "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b'<row r="4"', b'<row r="4000000000"'))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_arrays()
    write_workbooks()
    write_oversized_files()
