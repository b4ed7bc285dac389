package org.jadios;

import org.jspecify.annotations.Nullable;

/** Thrown when a dataset, variable or attribute does not exist. */
public final class NotFoundException extends AdiosException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public NotFoundException(String message) {
        super(message);
    }

    /** Creates a failure with the given message and cause. */
    public NotFoundException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
