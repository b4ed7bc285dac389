package org.jadios.core.read;

import java.time.Duration;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;

/** The {@link DecodingReader} of a stream. */
final class DecodingStream extends DecodingReader implements StreamEngine {
    private final StreamEngine stream;

    <S extends CoreReader & StreamEngine> DecodingStream(S stream) {
        super(stream);
        this.stream = stream;
    }

    @Override
    public StepStatus beginStep(Duration timeout) {
        return stream.beginStep(timeout);
    }

    @Override
    public long currentStep() {
        return stream.currentStep();
    }

    @Override
    public void releaseStep() {
        stream.releaseStep();
    }
}
