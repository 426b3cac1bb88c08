import java.io.FileReader;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

/** Arguments: a training file, a test file, and a learner. Prints its seconds to fit, its accuracy and its rules. */
public class Weka {
    public static void main(String[] arguments) throws Exception {
        Instances training = read(arguments[0]), testing = read(arguments[1]);
        Classifier model = Classifier.forName("weka.classifiers.rules." + arguments[2], null);
        long started = System.nanoTime();
        model.buildClassifier(training);
        double seconds = (System.nanoTime() - started) / 1e9;
        Evaluation evaluation = new Evaluation(training);
        evaluation.evaluateModel(model, testing);
        double rules = model instanceof AdditionalMeasureProducer measured ? measured.getMeasure("measureNumRules") : 0;
        System.out.println(seconds + " " + evaluation.pctCorrect() + " " + rules);
    }

    static Instances read(String path) throws Exception {
        Instances rows = new Instances(new FileReader(path));
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }
}
