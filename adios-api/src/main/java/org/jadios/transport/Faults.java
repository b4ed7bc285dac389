package org.jadios.transport;

/** Translates to and from the API's exceptions, on which this package cannot depend. */
public interface Faults {
    /** Returns what the other ranks are told about an exception on the given rank. */
    Failure describe(int rank, Throwable cause);

    /** Returns the exception for a rank's failure. */
    RuntimeException rankFailed(Failure failure);

    /** Returns the exception for a call that does not fit. */
    RuntimeException misuse(String message);

    /** Returns the exception for an interrupted wait. */
    RuntimeException interrupted(String message);
}
