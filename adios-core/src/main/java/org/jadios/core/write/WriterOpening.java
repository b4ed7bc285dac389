package org.jadios.core.write;

import java.util.Map;
import java.util.function.UnaryOperator;
import org.jadios.codec.Encoder;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Advice;
import org.jadios.core.engine.Format;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * All that an IO brings to the opening of a writer.
 *
 * @param neededSteps how many steps the dataset must have already
 * @param operations by variable name
 * @param storedNames gives the name under which a variable or attribute is stored, or null if that is the defined one
 */
public record WriterOpening(
        Format format,
        StoragePath dataset,
        Mode mode,
        long neededSteps,
        Settings settings,
        Definitions definitions,
        Map<String, Encoder> operations,
        @Nullable UnaryOperator<String> storedNames,
        Advice advice) {
    /** What happens to a dataset that is already there. */
    public enum Mode {
        /** It is continued. */
        APPEND,
        /** It is replaced when the first step is committed. */
        REPLACE,
        /** It is replaced when the program asks for that. */
        DRAFT
    }
}
