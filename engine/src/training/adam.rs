//! The optimiser: Adam with decoupled weight decay.

pub(super) struct Adam {
    mean: Vec<f32>,
    square: Vec<f32>,
}

impl Adam {
    pub(super) fn new(weights: usize) -> Self {
        Self { mean: vec![0.0; weights], square: vec![0.0; weights] }
    }

    /// Moves the weights against their gradients, and clears those.
    #[inline(always)]
    pub(super) fn step(
        &mut self,
        weights: &mut [f32],
        gradients: &mut [f32],
        rate: f32,
        decay: f32,
    ) {
        // Added to every gradient, so that an unused weight's moments never become denormal.
        const TRACE: f32 = 1e-12;
        let moments = self.mean.iter_mut().zip(&mut self.square);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            let gradient = std::mem::take(gradient) + TRACE;
            *mean += 0.1 * (gradient - *mean);
            *square += 0.002 * (gradient * gradient - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1e-3) + decay * *weight);
        }
    }
}
