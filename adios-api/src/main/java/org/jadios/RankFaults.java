package org.jadios;

import org.jadios.transport.Failure;
import org.jadios.transport.Faults;

/** The exceptions of a communicator. */
enum RankFaults implements Faults {
    INSTANCE;

    @Override
    public Failure describe(int rank, Throwable cause) {
        if (cause instanceof RankFailedException told) {
            return new Failure(told.rank(), String.valueOf(told.getMessage()), told.getCause());
        }
        String reason = cause instanceof AdiosException ? cause.getMessage() : cause.toString();
        return new Failure(rank, "Rank " + rank + " failed: " + reason, cause);
    }

    @Override
    public RuntimeException rankFailed(Failure failure) {
        return new RankFailedException(failure.rank(), failure.text(), failure.cause());
    }

    @Override
    public RuntimeException misuse(String message) {
        return new UsageException(message);
    }

    @Override
    public RuntimeException interrupted(String message) {
        return new AdiosException(message);
    }
}
