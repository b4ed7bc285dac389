package org.jadios.tests.contract;

class Hdf5ContractTest extends EngineContract {
    @Override
    String format() {
        return "HDF5";
    }
}
