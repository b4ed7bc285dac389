package org.jadios.storage.remote;

import org.jadios.AdiosException;

/** Thrown when a server denies access. S3 also answers so for a missing key, to those who may not list the bucket. */
public final class RefusedException extends AdiosException {
    private static final long serialVersionUID = 1;

    /** Creates a failure with the given message. */
    public RefusedException(String message) {
        super(message);
    }
}
