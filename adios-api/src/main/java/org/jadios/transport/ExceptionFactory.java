package org.jadios.transport;

/** Creates the public exceptions for the communicator's implementation, which cannot depend on the public package. */
public interface ExceptionFactory {
    /** Returns what the other ranks are told about an exception on the given rank. */
    RankFailure describe(int rank, Throwable cause);

    /** Returns the exception for a rank's failure. */
    RuntimeException rankFailed(RankFailure failure);

    /** Returns the exception for a wrong use of the API. */
    RuntimeException usageError(String message);

    /** Returns the exception for an interrupted wait. */
    RuntimeException interrupted(String message);
}
