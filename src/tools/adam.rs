//! The AdamW optimiser.

/// Its settings, and how far it has come.
#[derive(Clone, Copy, Debug)]
pub struct Adam {
    /// How much is kept, at each step, of the running means of the gradient and of its square.
    pub betas: [f32; 2],
    /// No weight goes further than this from zero.
    pub limit: f32,
    /// How many steps have been taken.
    pub steps: i32,
}

/// One step, to be applied to each part of the weights.
#[derive(Clone, Copy, Debug)]
pub struct AdamStep {
    adam: Adam,
    stride: f32,
    shrinkage: f32,
    epsilon: f32,
}

impl Adam {
    /// `epsilon` keeps a weight whose gradient is smaller than that from taking full strides on little evidence.
    pub fn next_step(&mut self, rate: f32, decay: f32, epsilon: f32) -> AdamStep {
        self.steps = self.steps.saturating_add(1);
        let [mean, square] = self.betas.map(|beta| 1.0 - beta.powi(self.steps));
        let (stride, epsilon) = (rate * square.sqrt() / mean, epsilon * square.sqrt());
        AdamStep { adam: *self, stride, shrinkage: 1.0 - rate * decay, epsilon }
    }
}

impl AdamStep {
    /// Moves `weights`, and updates their running means.
    #[inline(always)]
    pub fn apply(self, weights: &mut [f32], means: &mut [f32], squares: &mut [f32], gradient: &[f32]) {
        let Adam { betas, limit, .. } = self.adam;
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(means.iter_mut().zip(squares)) {
            // Where the gradient stays zero, the means would decay into slow subnormals.
            let slope = slope + 1e-15;
            *mean += (slope - *mean) * (1.0 - betas[0]);
            *square += (slope * slope - *square) * (1.0 - betas[1]);
            let moved = *weight * self.shrinkage - self.stride * *mean / (square.sqrt() + self.epsilon);
            *weight = moved.clamp(-limit, limit);
        }
    }
}
