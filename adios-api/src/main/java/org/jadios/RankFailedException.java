package org.jadios;

import org.jspecify.annotations.Nullable;

/** Thrown on one rank because another rank failed. The message repeats that rank's reason. */
public final class RankFailedException extends AdiosException {
    private static final long serialVersionUID = 1;

    private final int rank;

    /** Creates a failure that began on the given rank. The cause is known only to ranks of the same process. */
    public RankFailedException(int rank, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.rank = rank;
    }

    /** Returns the rank on which the failure began, by its number in the whole run, whatever the communicator. */
    public int rank() {
        return rank;
    }
}
