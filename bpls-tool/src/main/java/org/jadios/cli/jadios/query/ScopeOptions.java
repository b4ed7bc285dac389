package org.jadios.cli.jadios.query;

import java.util.List;
import java.util.function.Predicate;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.Selection;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.RegionOptions;
import org.jadios.cli.jadios.common.StepOptions;
import picocli.CommandLine.Mixin;

/** The options that choose the steps and the region of a question, and the loop over those steps. */
final class ScopeOptions {
    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private RegionOptions region = new RegionOptions();

    /** Returns a variable, or fails with a hint. */
    static Variable<?> find(ReadEngine in, String name) {
        return in.findVariable(name)
                .orElseThrow(() -> new NotFoundException(
                        "There is no variable '" + name + "' in " + in.info().path() + ": bpls lists them"));
    }

    /**
     * Passes the selection of each chosen step that has all the variables, until the receiver returns false. The region is
     * measured on the first variable.
     */
    void forEachStep(ReadEngine in, List<String> names, ProgressBar progress, Predicate<Selection> receiver) {
        List<String> stored = names.stream().map(name -> find(in, name).name()).toList();
        Variable<?> first = find(in, names.get(0));
        long[] chosen = steps.of(in);
        boolean any = false;
        for (int i = 0; i < chosen.length; i++) {
            progress.begin(i, chosen.length, 1);
            if (StructFields.withAll(in.variables(chosen[i])).stream()
                    .map(Variable::name)
                    .toList()
                    .containsAll(stored)) {
                any = true;
                if (!receiver.test(selection(in, first, chosen[i]))) {
                    return;
                }
            }
            progress.advance(1);
        }
        if (!any) {
            throw new NotFoundException("No " + (steps.isGiven() ? "chosen " : "") + "step of "
                    + in.info().path() + " has " + (names.size() == 1 ? "'" + names.get(0) + "'" : "all of " + names));
        }
    }

    private Selection selection(ReadEngine in, Variable<?> variable, long step) {
        if (!region.hasBox() && !region.hasBlock()) {
            return Selection.all().atStep(step);
        }
        List<VariablePart> parts = region.parts(in, variable, step);
        if (parts.size() != 1) {
            throw new UsageException("'" + variable.name() + "' is a local array, so --start and --count need --block");
        }
        return parts.get(0).selection();
    }
}
