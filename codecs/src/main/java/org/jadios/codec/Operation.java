package org.jadios.codec;

import java.util.Map;

/** An {@link Encoder} described as text, for a message between ranks: the name of its codec and all its parameters. */
public record Operation(String codec, Map<String, String> parameters) {
    /** Copies the parameters. */
    public Operation {
        parameters = Map.copyOf(parameters);
    }
}
