// The forward pass of a small network: pixels, a hidden layer, and a score for each digit.

// One work-item for each neuron (dimension 0) and picture (dimension 1).
kernel void dense(global const float *in, global const float *weights, global const float *biases,
                  global float *out, int inputs, int relu)
{
    int neuron = get_global_id(0), neurons = get_global_size(0), picture = get_global_id(1);
    float sum = biases[neuron];
    for (int k = 0; k < inputs; k++)
        sum += in[picture * inputs + k] * weights[k * neurons + neuron];
    out[picture * neurons + neuron] = relu ? fmax(sum, 0.0f) : sum;
}

// Turns a picture's scores into probabilities (softmax), and picks the likeliest digit.
kernel void classify(global const float *scores, global float *probabilities, global uchar *answers,
                     int classes)
{
    int picture = get_global_id(0);
    scores += picture * classes;
    probabilities += picture * classes;

    int best = 0;
    for (int k = 1; k < classes; k++)
        if (scores[k] > scores[best])
            best = k;
    answers[picture] = best;

    // With the best score subtracted, exp cannot overflow.
    float total = 0.0f;
    for (int k = 0; k < classes; k++)
        total += exp(scores[k] - scores[best]);
    for (int k = 0; k < classes; k++)
        probabilities[k] = exp(scores[k] - scores[best]) / total;
}
