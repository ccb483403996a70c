"""Run by pvpython: prints what ParaView sees in a series, then holds it open until told."""

import json
import sys

from paraview import servermanager, simple

reader = simple.OpenDataFile(sys.argv[1])
times = list(reader.TimestepValues)
gradient = simple.Gradient(Input=reader, ScalarArray=["CELLS", "density"])
gradient.UpdatePipeline(times[-1])
data = servermanager.Fetch(gradient)
cells = data.GetCellData()
seen = {"times": times, "bounds": data.GetBounds()}
for name in ("density", "velocity", "Gradient"):
    seen[name] = [cells.GetArray(name).GetTuple(k) for k in range(data.GetNumberOfCells())]
seen["corners"] = [data.GetCell(k).GetBounds() for k in range(data.GetNumberOfCells())]
print("SEEN", json.dumps(seen), flush=True)
sys.__stdin__.readline()
