package org.jadios;

/** The result of {@link StreamEngine#beginStep}: a new step, or the reason why there is none. */
public enum StepStatus {
    /** The stream is at a new step. */
    OK,
    /** No step came in time, and the writer may still be running. */
    NOT_READY,
    /** The writer closed the dataset, and the stream has returned all its steps. */
    END_OF_STREAM,
    /**
     * The stream has returned all finished steps, and the writer ended without closing the dataset. This is known of
     * jadios writers on file systems with locks; a dead ADIOS2 writer stays {@link #NOT_READY}.
     */
    WRITER_DIED
}
