import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.execution.command.AlterTableRenameCommand;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Gives Spark's own catalog the restriction that some others have. */
public class NoRename implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectCheckRule(session -> plan -> {
            if (plan instanceof AlterTableRenameCommand) {
                throw new UnsupportedOperationException("Cannot rename tables");
            }
            return BoxedUnit.UNIT;
        });
        return BoxedUnit.UNIT;
    }
}
