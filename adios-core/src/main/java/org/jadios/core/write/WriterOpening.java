package org.jadios.core.write;

import java.util.Map;
import org.jadios.codec.Encoder;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Format;
import org.jadios.storage.StoragePath;

/**
 * All that an IO brings to the opening of a writer.
 *
 * @param neededSteps how many steps the dataset must have already
 * @param operations by variable name
 */
public record WriterOpening(
        Format format,
        StoragePath dataset,
        Mode mode,
        long neededSteps,
        Settings settings,
        Definitions definitions,
        Map<String, Encoder> operations) {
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
