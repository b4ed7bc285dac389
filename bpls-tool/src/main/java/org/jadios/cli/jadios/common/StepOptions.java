package org.jadios.cli.jadios.common;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --steps} option. Parses its list of steps and ranges into the step numbers of a dataset. */
public final class StepOptions {
    private static final Pattern ITEM = Pattern.compile("(-?\\d{1,18})|(-?\\d{1,18})?:(-?\\d{1,18})?(?::(\\d{1,18}))?");

    @Option(
            names = {"-t", "--steps", "--step"},
            paramLabel = "STEPS",
            description = "Steps and FIRST:LAST[:EVERY] ranges, such as 3 or 0,10:20 or ::5."
                    + " A range includes LAST, and -1 is the last step.")
    private @Nullable String text;

    private record Range(long first, long last, long every) {
        boolean holds(long step) {
            return step >= first && step <= last && (step - first) % every == 0;
        }
    }

    /** Returns whether the option was given. */
    public boolean isGiven() {
        return text != null;
    }

    /** Returns whether the option is a list or a range, even if that matches just one step. */
    public boolean isSeries() {
        return text != null && (text.contains(":") || text.contains(","));
    }

    /** Returns the chosen steps in rising order: all, if the option was not given. */
    public long[] of(ReadEngine in) {
        LongStream all = LongStream.range(0, in.stepCount());
        if (text == null) {
            return all.toArray();
        }
        List<Range> ranges = new ArrayList<>();
        for (String item : text.split(",", -1)) {
            ranges.add(range(item.strip(), in));
        }
        return all.filter(step -> ranges.stream().anyMatch(range -> range.holds(step)))
                .toArray();
    }

    private static Range range(String item, ReadEngine in) {
        Matcher match = ITEM.matcher(item);
        if (!match.matches()) {
            throw new UsageException("'" + item + "' in --steps is neither a step nor FIRST:LAST[:EVERY]");
        }
        if (match.group(1) != null) {
            long step = step(match.group(1), in);
            return new Range(step, step, 1);
        }
        long first = match.group(2) == null ? 0 : step(match.group(2), in);
        long last = match.group(3) == null ? in.stepCount() - 1 : step(match.group(3), in);
        long every = match.group(4) == null ? 1 : Long.parseLong(match.group(4));
        if (first > last || every == 0) {
            throw new UsageException("The range '" + item + "' in --steps holds no step");
        }
        return new Range(first, last, every);
    }

    private static long step(String number, ReadEngine in) {
        long given = Long.parseLong(number);
        long step = given < 0 ? in.stepCount() + given : given;
        if (step < 0 || step >= in.stepCount()) {
            throw new UsageException(
                    "There is no step " + given + " in " + in.info().path() + ": it has "
                            + (in.stepCount() == 0 ? "none" : "steps 0 to " + (in.stepCount() - 1)));
        }
        return step;
    }
}
