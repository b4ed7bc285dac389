package org.jadios;

import org.jspecify.annotations.Nullable;

/** Thrown for a wrong call or setting, such as a box outside the shape, the wrong type, or a put outside a step. */
public final class UsageException extends AdiosException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public UsageException(String message) {
        super(message);
    }

    /** Creates a failure with the given message and cause. */
    public UsageException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
