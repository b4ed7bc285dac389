package org.jadios.tests.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jadios.AdiosIO;
import org.jadios.StepStatus;
import org.jadios.StreamEngine;
import org.jadios.tests.support.Fuzzer;

/** A program that damages the files of BP5 datasets, and then reads, verifies, repairs, appends to and streams them. */
final class Bp5Fuzzer extends Fuzzer {
    public static void main(String[] arguments) throws IOException {
        new Bp5Fuzzer().fuzz(arguments);
    }

    @Override
    protected int roundsFor(Path dataset, Path file, int usual) {
        return file.toString().endsWith(".json") ? 0 : usual;
    }

    @Override
    protected byte[] mutate(byte[] bytes) {
        if (random.nextBoolean() || bytes.length < 16) {
            return flipOrTruncate(bytes);
        }
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            damage(bytes, random.nextInt(bytes.length - 8));
        }
        return bytes;
    }

    @Override
    protected AdiosIO io() {
        return Workload.PLAIN.with("VerifyChecksums=Off Threads=1").io();
    }

    @Override
    protected void afterReading(Path dataset) {
        switch (random.nextInt(4)) {
            case 0 -> attempt(() -> io().verify(dataset));
            case 1 -> attempt(() -> io().planRepair(dataset).applyDroppingSteps());
            case 2 -> attempt(() -> Workload.PLAIN.append(dataset, 2, 1));
            default -> attempt(() -> follow(dataset));
        }
    }

    private void follow(Path dataset) {
        try (StreamEngine in = io().openStream(dataset)) {
            while (in.beginStep(Duration.ZERO) == StepStatus.OK) {
                in.variables();
            }
        }
    }
}
