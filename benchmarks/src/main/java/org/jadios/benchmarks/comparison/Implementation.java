package org.jadios.benchmarks.comparison;

/** Who takes part in a row. */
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
