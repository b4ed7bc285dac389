package org.jadios.core.config;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jadios.parameter.ConfigEntry;

/**
 * Parses the parameter {@code SelectSteps} and tests whether it selects a step. The value is a list of ranges {@code
 * first[:last[:stride]]}, separated by blanks, in which {@code n} stands for no end.
 */
final class StepRanges implements LongPredicate {
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?::(\\d{1,18}|n)(?::(\\d{1,18}))?)?");

    private record Range(long first, long last, long stride) {}

    private final List<Range> ranges = new ArrayList<>();

    StepRanges(ConfigEntry entry) {
        for (String text : entry.normalizedValue().split("\\s+", -1)) {
            Matcher parts = RANGE.matcher(text);
            if (!parts.matches()) {
                throw entry.invalid(
                        "steps or ranges first:last:stride with blanks between them, such as '0 4:8 10:n:5'");
            }
            long first = Long.parseLong(parts.group(1));
            String end = parts.group(2);
            long last = end == null ? first : end.equals("n") ? Long.MAX_VALUE : Long.parseLong(end);
            long stride = parts.group(3) == null ? 1 : Long.parseLong(parts.group(3));
            if (last < first || stride == 0) {
                throw entry.invalid("ranges that rise, with strides of 1 or more");
            }
            ranges.add(new Range(first, last, stride));
        }
    }

    @Override
    public boolean test(long step) {
        for (Range range : ranges) {
            if (step >= range.first && step <= range.last && (step - range.first) % range.stride == 0) {
                return true;
            }
        }
        return false;
    }
}
