package org.jadios;

import org.jspecify.annotations.Nullable;

/** Thrown for a valid dataset or request that jadios cannot handle, or that exceeds a documented limit. */
public final class UnsupportedException extends AdiosException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public UnsupportedException(String message) {
        super(message);
    }

    /** Creates a failure with the given message and cause. */
    public UnsupportedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
