package org.jadios.spark.read;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jadios.core.query.ColumnCursor;
import org.jadios.spark.hadoop.DatasetAddress;

/** Reads a task, and hands Spark each piece as a batch whose vectors are views of the piece's own buffers. */
final class BatchReader implements PartitionReader<ColumnarBatch> {
    private final List<TableColumn> columns;
    private final ReadTask task;
    private final ColumnCursor piece;
    private final PieceVector[] vectors;
    private final ColumnarBatch batch;

    /** For each column that is no variable, the array of its values. */
    private final long[][] numbers;

    /** What the driver sends once for all tasks. */
    record Factory(DatasetAddress address, List<TableColumn> columns) implements PartitionReaderFactory {
        @Override
        public boolean supportColumnarReads(InputPartition partition) {
            return true;
        }

        @Override
        public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition partition) {
            return new BatchReader(address, columns, (ReadTask) partition);
        }

        @Override
        public PartitionReader<InternalRow> createReader(InputPartition partition) {
            throw new UnsupportedOperationException("jadios gives Spark only columnar batches");
        }
    }

    private BatchReader(DatasetAddress address, List<TableColumn> columns, ReadTask task) {
        this.columns = columns;
        this.task = task;
        vectors = columns.stream().map(PieceVector::of).toArray(PieceVector[]::new);
        numbers = new long[vectors.length][0];
        batch = new ColumnarBatch(List.of(vectors).toArray(ColumnVector[]::new));
        // Spark runs a task on each core already.
        piece = (ColumnCursor) address.newIO(Map.of("Threads", "1")).openParts(address.path(), task.parts());
    }

    @Override
    public boolean next() {
        if (!piece.next()) {
            return false;
        }
        for (int i = 0; i < vectors.length; i++) {
            TableColumn column = columns.get(i);
            switch (column.role()) {
                case STEP -> vectors[i].showConstant(piece.step());
                case FILE_NUMBER ->
                    vectors[i].showConstant(task.fileNumbers().getOrDefault(piece.step(), piece.step()));
                case BLOCK -> vectors[i].showConstant(piece.block().orElseThrow());
                case INDEX -> {
                    numbers[i] = numbers[i].length < piece.size() ? new long[piece.size()] : numbers[i];
                    piece.indices(column.dimensions(), numbers[i]);
                    vectors[i].show(numbers[i], new long[0]);
                }
                case VARIABLE -> showVariable(column, vectors[i]);
            }
        }
        batch.setNumRows(piece.size());
        return true;
    }

    private void showVariable(TableColumn column, PieceVector vector) {
        String variable = column.variable();
        if (!piece.delivers(variable) || piece.isHole(variable)) {
            vector.showNulls(piece.size());
        } else {
            vector.show(piece.elements(variable), piece.furtherExtents(variable));
        }
    }

    @Override
    public ColumnarBatch get() {
        return batch;
    }

    @Override
    public void close() {
        piece.close();
    }
}
