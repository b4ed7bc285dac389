package org.jadios.core.series;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jadios.DamagedException;
import org.jadios.NotFoundException;
import org.jadios.Progress;
import org.jadios.Repair;
import org.jadios.UsageException;
import org.jadios.Verification;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.publish.ObjectLeftovers;
import org.jadios.core.read.Verifier;
import org.jadios.storage.StoragePath;

/** Verifies or repairs each file of a series, and joins the results under the files' names. */
public final class SeriesChecks {
    private SeriesChecks() {}

    private record SeriesReport(
            long stepCount, long checkedBytes, List<String> damage, List<String> unchecked, List<String> notices)
            implements Verification {}

    private static List<SeriesFile> filesOf(Series series, List<String> notices) {
        List<SeriesFile> files = series.list(notices::add);
        if (files.isEmpty()) {
            throw new NotFoundException("no file in " + series.folder() + " fits the pattern");
        }
        return files;
    }

    /** Verifies all files on this rank alone. */
    public static Verification verify(Series series, Settings settings, Progress progress) {
        List<String> damage = new ArrayList<>();
        List<String> unchecked = new ArrayList<>();
        List<String> notices = new ArrayList<>();
        List<SeriesFile> files = filesOf(series, notices);
        long steps = 0;
        long bytes = 0;
        for (int i = 0; i < files.size(); i++) {
            SeriesFile file = files.get(i);
            // As for a reader, an unfinished file is no damage at the end of the series.
            List<String> ifUnfinished = i == files.size() - 1 ? notices : damage;
            Format format = file.format(series.formats());
            boolean blank = format == null && file.isBlank(series.formats());
            if (format == null && !blank) {
                format = file.formatAnew(series.formats());
            }
            if (blank) {
                ifUnfinished.add(file.name() + " has no finished step");
            } else if (format == null) {
                damage.add(file.name() + " is not a dataset");
            } else {
                Verification found = Verifier.verify(format, file.published(), settings, (done, total) -> {});
                steps += found.stepCount();
                bytes += found.checkedBytes();
                damage.addAll(named(file.name(), found.damage()));
                unchecked.addAll(named(file.name(), found.unchecked()));
                notices.addAll(named(file.name(), found.notices()));
                if (found.stepCount() == 0 && found.isIntact()) {
                    ifUnfinished.add(file.name() + " has no finished step");
                } else if (found.stepCount() > 1) {
                    notices.add(file.name() + " holds several steps, so it can only be read by its own name");
                }
            }
            progress.advanced(i + 1L, files.size());
        }
        return new SeriesReport(steps, bytes, List.copyOf(damage), List.copyOf(unchecked), List.copyOf(notices));
    }

    private static List<String> named(String file, List<String> lines) {
        return lines.stream()
                .map(line -> file + ": " + line.replaceFirst("^step 0[,:] ", ""))
                .toList();
    }

    /** Plans the repair of every file that is a dataset, given what plans that of one. */
    public static Repair planRepair(Series series, Function<StoragePath, Repair> planner) {
        if (series.listUnlessMoving(notice -> {}).isEmpty()) {
            return new ReplacementRepair(series);
        }
        Map<String, Repair> plans = new LinkedHashMap<>();
        for (SeriesFile file : filesOf(series, new ArrayList<>())) {
            if (file.format(series.formats()) != null
                    || ObjectLeftovers.ofMissing(file.path(), series.formats()).isPresent()) {
                try {
                    plans.put(file.name(), planner.apply(file.path()));
                } catch (RuntimeException e) {
                    throw Failures.within(file.name(), e);
                }
            } else if (!file.isBlank(series.formats())) {
                throw new DamagedException(file.name() + " is not a dataset, so it cannot be repaired: move it away");
            }
        }
        return new SeriesRepair(series.pattern(), plans);
    }

    private record SeriesRepair(StoragePath pattern, Map<String, Repair> plans) implements Repair {
        @Override
        public List<String> actions() {
            return plans.entrySet().stream()
                    .flatMap(plan -> named(plan.getKey(), plan.getValue().actions()).stream())
                    .toList();
        }

        @Override
        public long keptSteps() {
            return plans.values().stream().mapToLong(Repair::keptSteps).sum();
        }

        @Override
        public long droppedSteps() {
            return plans.values().stream().mapToLong(Repair::droppedSteps).sum();
        }

        @Override
        public void apply() {
            if (droppedSteps() > 0) {
                throw new UsageException(
                        "Repairing %s would drop %s finished step(s): use applyDroppingSteps to allow that"
                                .formatted(pattern, droppedSteps()));
            }
            applyDroppingSteps();
        }

        @Override
        public void applyDroppingSteps() {
            plans.values().forEach(Repair::applyDroppingSteps);
        }
    }
}
