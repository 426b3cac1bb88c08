import java.io.FileReader;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;

/** Arguments: a training file, a test file, and learners. Prints seconds to fit, accuracy and rules for each. */
public class Weka {
    public static void main(String[] arguments) throws Exception {
        Instances training = read(arguments[0]), testing = read(arguments[1]);
        for (int position = 2; position < arguments.length; position++) {
            Classifier model = Classifier.forName("weka.classifiers.rules." + arguments[position], null);
            long started = System.nanoTime();
            model.buildClassifier(training);
            double seconds = (System.nanoTime() - started) / 1e9;
            Evaluation evaluation = new Evaluation(training);
            evaluation.evaluateModel(model, testing);
            double rules = model instanceof AdditionalMeasureProducer measured ? measured.getMeasure("measureNumRules") : 0;
            System.out.println(seconds + " " + evaluation.pctCorrect() + " " + rules);
        }
    }

    static Instances read(String path) throws Exception {
        Instances rows = new Instances(new FileReader(path));
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }
}
