"""Prints what VTK's XDMF reader finds in a file: each time, each grid's points, and each array's values."""
import sys

from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf2 import vtkXdmfReader


def words(numbers):
    return " ".join("%.12g" % (number + 0) for number in numbers)


def show(data):
    if data.IsA("vtkMultiBlockDataSet"):
        for i in range(data.GetNumberOfBlocks()):
            show(data.GetBlock(i))
        return
    kind = "particles" if data.IsA("vtkUnstructuredGrid") else "mesh"
    print(kind, ", ".join(words(data.GetPoint(i)) for i in range(data.GetNumberOfPoints())))
    arrays = data.GetPointData()
    for i in range(arrays.GetNumberOfArrays()):
        print(" ", arrays.GetArrayName(i), "=", words(vtk_to_numpy(arrays.GetArray(i)).ravel().tolist()))


reader = vtkXdmfReader()
reader.SetFileName(sys.argv[1])
reader.UpdateInformation()
for time in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()):
    reader.UpdateTimeStep(time)
    print("time", words([time]))
    show(reader.GetOutputDataObject(0))
