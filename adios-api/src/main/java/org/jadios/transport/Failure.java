package org.jadios.transport;

import org.jspecify.annotations.Nullable;

/** Why a communicator was abandoned: the rank where it began, the whole message, and the cause if in this process. */
public record Failure(int rank, String text, @Nullable Throwable cause) {}
