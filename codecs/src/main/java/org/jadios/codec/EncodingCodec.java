package org.jadios.codec;

import java.util.List;
import java.util.function.Consumer;
import org.jadios.parameter.ConfigEntry;
import org.jadios.parameter.OperationEntry;

/** A codec that can also compress: users may name it in {@code addOperation} or in a configuration file. */
public interface EncodingCodec extends OperatorCodec {
    /** Returns the lower-case names of the codec's parameters. Any other that a user gives is ignored with a warning. */
    List<String> parameterNames();

    /**
     * Checks an operation's parameters, and returns the encoder that they describe. A bad value throws {@link
     * ConfigEntry#invalid}.
     *
     * @param operation has only parameters from {@link #parameterNames}, with their keys as the user typed them
     * @param warnings takes messages for the user
     */
    Encoder encoder(OperationEntry operation, Consumer<String> warnings);
}
