package org.jadios.tests.contract;

class Bp5ContractTest extends EngineContract {
    @Override
    String format() {
        return "BP5";
    }
}
