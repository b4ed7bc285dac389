package org.jadios.transport;

import org.jspecify.annotations.Nullable;

/**
 * Describes the failure for which a communicator was abandoned: the rank where it began, the complete message, and the
 * exception itself if it was thrown in this process.
 */
public record RankFailure(int rank, String text, @Nullable Throwable cause) {}
