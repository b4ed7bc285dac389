package org.jadios;

import org.jadios.transport.ExceptionFactory;
import org.jadios.transport.RankFailure;

/** Creates the public exceptions that a communicator throws, and turns an exception into a notice for other ranks. */
enum CommunicatorExceptions implements ExceptionFactory {
    INSTANCE;

    @Override
    public RankFailure describe(int rank, Throwable cause) {
        if (cause instanceof RankFailedException told) {
            return new RankFailure(told.rank(), String.valueOf(told.getMessage()), told.getCause());
        }
        String reason = cause instanceof AdiosException ? cause.getMessage() : cause.toString();
        return new RankFailure(rank, "Rank " + rank + " failed: " + reason, cause);
    }

    @Override
    public RuntimeException rankFailed(RankFailure failure) {
        return new RankFailedException(failure.rank(), failure.text(), failure.cause());
    }

    @Override
    public RuntimeException usageError(String message) {
        return new UsageException(message);
    }

    @Override
    public RuntimeException interrupted(String message) {
        return new AdiosException(message);
    }
}
