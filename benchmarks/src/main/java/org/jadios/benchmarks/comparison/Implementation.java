package org.jadios.benchmarks.comparison;

/** The I/O implementations that the benchmarks compare. */
public enum Implementation {
    JADIOS("jadios"),
    ADIOS2("ADIOS2"),
    JHDF("jhdf"),
    BARE("bare calls");

    private final String label;

    Implementation(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }
}
