package org.jadios.tests.contract;

class SstContractTest extends EngineContract {
    @Override
    String format() {
        return "SST";
    }
}
