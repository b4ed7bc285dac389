package org.jadios.benchmarks.race;

/** Who takes part in a row. */
public enum Side {
    JADIOS("jadios"),
    ADIOS2("ADIOS2"),
    JHDF("jhdf"),
    BARE("bare calls");

    private final String label;

    Side(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }
}
