//! What one of Marid's networks says of itself.

use serde::{Deserialize, Serialize};

use super::{ACTIVATION_ONE, FeatureSet, HIDDEN_ONE, LANES, MOST_OUTPUTS, NetworkError, Nnue, Relations, WEIGHT_BITS};

/// The widest transformer.
pub const MAX_WIDTH: usize = 8192;
const MOST_HEAD_LAYERS: usize = 8;

/// The inputs and layers of one of Marid's networks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shape {
    /// The name of its [`FeatureSet`].
    pub features: String,
    /// Its relation inputs, if it has any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub relations: Option<RelationShape>,
    /// The bucket of each king square.
    pub king_buckets: Vec<u8>,
    /// The transformer's neurons.
    pub width: usize,
    /// How many sets there are of all the weights after the transformer.
    pub output_buckets: usize,
    /// The sizes of the hidden layers after the transformer, if any.
    pub head: Vec<usize>,
    /// 1.0 among the weights that follow the transformer. A head has that of any dense layer.
    pub output_one: u16,
    /// An output of 1.0, in centipawns.
    pub scale: u16,
}

/// A network's relation inputs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RelationShape {
    /// The name of the [`Relations`].
    pub name: String,
    /// How many of the transformer's first neurons they reach.
    pub width: usize,
}

impl Shape {
    /// One king bucket and no head, as every network of version 1 has.
    pub fn plain<G: Nnue>(width: usize) -> Self {
        Self {
            features: G::Features::NAME.to_owned(),
            relations: None,
            king_buckets: vec![0; G::Features::KING_SQUARES],
            width,
            output_buckets: G::OUTPUT_BUCKETS,
            head: Vec::new(),
            output_one: 64,
            scale: G::SCALE as u16,
        }
    }

    /// Whether this program can evaluate `G` with such a network.
    pub fn check<G: Nnue>(&self) -> Result<(), NetworkError> {
        let squares = G::Features::KING_SQUARES;
        let fits_head = self.head.iter().all(|size| (1..MOST_OUTPUTS).contains(size));
        let is_width = |width: usize, most| (LANES..=most).contains(&width) && width.is_multiple_of(LANES);
        let fits_relations = |RelationShape { name, width }: &RelationShape| {
            name == G::Relations::NAME && G::Relations::FEATURES > 0 && is_width(*width, self.width)
        };
        let parts = [
            (self.features == G::Features::NAME, "features"),
            (self.relations.as_ref().is_none_or(fits_relations), "relations"),
            (self.king_buckets.len() == squares && self.king_bucket_count() <= squares, "king buckets"),
            (is_width(self.width, MAX_WIDTH), "width"),
            (self.output_buckets == G::OUTPUT_BUCKETS, "output buckets"),
            (self.head.len() <= MOST_HEAD_LAYERS && fits_head, "head"),
            (self.output_one > 0 && self.scale > 0, "units"),
            (self.head.is_empty() || self.output_one == 1 << WEIGHT_BITS, "units"),
        ];
        let unknown = parts.into_iter().find_map(|(fits, part)| (!fits).then_some(part));
        unknown.map_or(Ok(()), |part| {
            Err(NetworkError::Unsupported(format!("this program cannot use the network's {part} in {}", G::NAME)))
        })
    }

    /// How many king buckets there are.
    #[inline]
    pub fn king_bucket_count(&self) -> usize {
        self.king_buckets.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    /// How many inputs the transformer has: those of each king bucket, and then the relations.
    pub fn inputs<G: Nnue>(&self) -> usize {
        self.first_relation::<G>() + if self.relations.is_some() { G::Relations::FEATURES } else { 0 }
    }

    /// How many neurons the relations reach.
    pub fn relation_width(&self) -> usize {
        self.relations.as_ref().map_or(0, |relations| relations.width)
    }

    /// How many inputs come before the relations.
    pub fn first_relation<G: Nnue>(&self) -> usize {
        self.king_bucket_count() * G::Features::FEATURES
    }

    /// How many neurons read the transformer: one that is added straight to the score, then the head's first layer.
    pub fn outputs(&self) -> usize {
        1 + self.head.first().unwrap_or(&0)
    }

    /// How many rows of weights those have: in each bucket, the mover's and the other side's for each.
    pub fn output_rows(&self) -> usize {
        self.output_buckets * self.outputs() * 2
    }

    /// The length of such a row. A head reads the transformer's neurons in pairs.
    pub fn output_row_length(&self) -> usize {
        if self.head.is_empty() { self.width } else { self.width / 2 }
    }

    /// 1.0 in the sums and biases of the neurons that read the transformer, and in the output.
    #[inline]
    pub fn output_unit(&self) -> i32 {
        i32::from(self.output_one) * if self.head.is_empty() { HIDDEN_ONE } else { ACTIVATION_ONE }
    }

    /// The inputs and outputs of each of the head's later layers.
    pub fn head_layers(&self) -> impl Iterator<Item = (usize, usize)> {
        self.head.iter().copied().zip(self.head.iter().copied().skip(1).chain([1]))
    }
}
