package org.jadios;

import org.jspecify.annotations.Nullable;

/**
 * The base class of all exceptions that jadios throws. The message names the file, variable, step and rank that apply.
 */
public class AdiosException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public AdiosException(String message) {
        super(message);
    }

    /** Creates a failure with the given message and cause. */
    public AdiosException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
