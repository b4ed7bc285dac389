package org.jadios;

/** What {@link StreamEngine#beginStep} found. */
public enum StepStatus {
    /** The stream is at a new step. */
    OK,
    /** No step came in time, and the writer may still be running. */
    NOT_READY,
    /** The writer closed the dataset, and all its steps were given. */
    END_OF_STREAM,
    /**
     * All finished steps were given, and the writer ended without closing the dataset. This is known of jadios writers
     * on file systems with locks; a dead ADIOS2 writer stays {@link #NOT_READY}.
     */
    WRITER_DIED
}
